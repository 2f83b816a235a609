"""The cost of each feature, beside the stepping."""

/* The files in page/, which the build joins. The data, as JSON, goes between these two. */
#pragma once

extern const char page_before_data[], page_after_data[];

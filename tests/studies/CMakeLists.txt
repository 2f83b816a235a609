seissolc_python_test(catalogues SCRIPT catalogues.py)

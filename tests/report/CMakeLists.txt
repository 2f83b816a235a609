seissolc_program_test(report test_drawing.c test_folders.c ../io/sample.c USES seissolc_report PkgConfig::CJSON)
seissolc_python_test(report_in_browser SCRIPT open_in_browser.py NEEDS numpy h5py)

seissolc_test(report SOURCES test_drawing.c test_folders.c USES run_seissolc seissolc_report PkgConfig::CJSON)

seissolc_python_test(report_data SCRIPT check_data.py NEEDS numpy h5py)
seissolc_python_test(report_in_browser SCRIPT open_in_browser.py NEEDS numpy h5py)

seissolc_test(report SOURCES test_drawing.c test_folders.c ../cli/program.c ../io/sample.c ../io/scratch.c
              USES seissolc_report PkgConfig::CJSON)
target_compile_definitions(test_report PRIVATE PROGRAM="$<TARGET_FILE:seissolc>")
add_dependencies(test_report seissolc)

seissolc_python_test(report_in_browser SCRIPT open_in_browser.py NEEDS numpy h5py)

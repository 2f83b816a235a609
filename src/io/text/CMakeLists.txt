find_package(Threads REQUIRED)
seissolc_module(text USES seissolc_base PRIVATE PkgConfig::XML Threads::Threads)
find_package(Iconv REQUIRED) # It is part of glibc, but conda has a library of its own.
target_link_libraries(seissolc_text PRIVATE Iconv::Iconv)

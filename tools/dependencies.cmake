find_package(CLI11 2.1 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Cairo REQUIRED IMPORTED_TARGET cairo)

find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(exiv2 REQUIRED IMPORTED_TARGET exiv2)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(libheif REQUIRED IMPORTED_TARGET libheif>=1.15)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng>=0.7)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET
                  libavcodec libavformat libavutil libswresample libswscale)
find_package(TBB REQUIRED)

find_package(JPEG REQUIRED)
find_package(OpenImageIO 2.4 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libav REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)

plumbline_library(datasets
  footage.cc
  footage_files.cc
  frame_clock.cc
  image_file.cc
  jpeg.cc
  libav.cc
  staged_file.cc
  timestamps.cc
  video_frame.cc
  video_reader.cc
)
target_link_libraries(plumbline_datasets
  PUBLIC plumbline::camera
  PRIVATE fmt::fmt JPEG::JPEG OpenImageIO::OpenImageIO PkgConfig::libav)

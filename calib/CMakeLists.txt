find_package(OpenCV 4.6 REQUIRED COMPONENTS core aruco)

plumbline_library(calib
  corners_file.cc
  detect.cc
  detect/anchor.cc
  detect/board_size.cc
  detect/charuco_layout.cc
  detect/find_grids.cc
  detect/grid.cc
  detect/grow.cc
  detect/label_views.cc
  detect/locate.cc
  detect/markers.cc
  detect/pyramid.cc
  detect/refine.cc
  detect/saddles.cc
  detect/tracks.cc
  marker_bits.cc
  vnl_file.cc)
target_link_libraries(plumbline_calib PUBLIC plumbline::camera
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json opencv_core opencv_aruco TBB::tbb)

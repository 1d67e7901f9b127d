find_package(hwy REQUIRED)

plumbline_test(undistort
  back_ends.cc
  filter_test.cc
  geometry_test.cc
  scenes.cc
  LINK plumbline::undistort hwy::hwy)

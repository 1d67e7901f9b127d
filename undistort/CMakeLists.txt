find_package(hwy 1.0.3 REQUIRED)

plumbline_library(undistort
  cpu/remap.cc
  framing.cc
  mesh.cc
  points.cc
  warp.cc)
target_link_libraries(plumbline_undistort PUBLIC plumbline::camera
                      PRIVATE fmt::fmt hwy::hwy TBB::tbb)
# It includes itself once for each SIMD target.
set_source_files_properties(cpu/remap.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

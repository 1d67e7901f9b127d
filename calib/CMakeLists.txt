find_package(Ceres 2.1 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(OpenCV 4.6 REQUIRED COMPONENTS core aruco imgproc video)

plumbline_library(calib
  calibrate.cc
  camera_path.cc
  corners_file.cc
  detect.cc
  detect/anchor.cc
  detect/board_size.cc
  detect/charuco_layout.cc
  detect/choose_grids.cc
  detect/edge_curve.cc
  detect/find_grids.cc
  detect/grid.cc
  detect/grow.cc
  detect/label_views.cc
  detect/locate.cc
  detect/markers.cc
  detect/profiles.cc
  detect/pyramid.cc
  detect/refine.cc
  detect/saddles.cc
  detect/sample_line.cc
  detect/tracks.cc
  marker_bits.cc
  motion.cc
  motion/features.cc
  motion/rotation_fit.cc
  motion/step.cc
  motion/windows.cc
  solve/adjust.cc
  solve/board_details.cc
  solve/board_pose.cc
  solve/board_shape.cc
  solve/build_scene.cc
  solve/cadence.cc
  solve/choose.cc
  solve/covariance.cc
  solve/cross_check.cc
  solve/describe.cc
  solve/evidence.cc
  solve/first_guess.cc
  solve/fit.cc
  solve/folds.cc
  solve/freedoms.cc
  solve/parameters.cc
  solve/problem.cc
  solve/readout.cc
  solve/scene.cc
  solve/screen.cc
  solve/shot_cost.cc
  solve/stabiliser.cc
  solve/timing.cc
  solve/unfold.cc
  solve/verdict.cc
  vnl_file.cc)
target_link_libraries(plumbline_calib PUBLIC plumbline::camera
  PRIVATE Ceres::ceres fmt::fmt hwy::hwy nlohmann_json::nlohmann_json TBB::tbb
          opencv_aruco opencv_core opencv_imgproc opencv_video)
# Highway compiles it once for each instruction set, by including it in itself.
set_source_files_properties(detect/sample_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

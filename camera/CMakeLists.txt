plumbline_library(camera
  error.cc
  image.cc
  json_field.cc
  lens.cc
  lens_distance.cc
  profile.cc
  text_file.cc
  trajectory.cc)
target_link_libraries(plumbline_camera PUBLIC Eigen3::Eigen
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

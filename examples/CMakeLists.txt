# cmake -S examples -B build-examples && cmake --build build-examples
cmake_minimum_required(VERSION 3.25)
project(plumbline_examples CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(plumbline 0.1 REQUIRED COMPONENTS calib datasets undistort)
endif()

add_executable(calibrate calibrate.cc)
target_link_libraries(calibrate PRIVATE plumbline::calib plumbline::datasets)

find_package(OpenCV REQUIRED COMPONENTS core imgcodecs)
add_executable(undistort_mat undistort_mat.cc)
target_link_libraries(undistort_mat PRIVATE plumbline::undistort opencv_core opencv_imgcodecs)

# This one links nothing of Plumbline's.
find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
add_executable(glsl_window glsl_window.cc)
target_compile_features(glsl_window PRIVATE cxx_std_17)
target_link_libraries(glsl_window PRIVATE glfw OpenGL::OpenGL)

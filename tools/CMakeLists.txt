plumbline_library(tools
  clip_motion.cc
  command.cc
  footage_options.cc
  interrupt.cc
  lens_filter.cc
  output_options.cc
  profile_input.cc
  progress.cc
  readout_options.cc
  render_options.cc
  shutter_filter.cc
  shutter_filter_options.cc
  shutter_options.cc
  warp_options.cc

  board_command.cc
  board_input.cc
  board_page.cc
  calibrate_command.cc
  canvas.cc
  convert_command.cc
  detect_command.cc
  mode_options.cc
  overlay.cc
  point_lines.cc
  points_command.cc
  profile_command.cc
  profile_summary.cc
  rasteriser_summary.cc
  render_command.cc
  report/diagrams.cc
  report/photos.cc
  report/report.cc
  report/svg.cc
  round_trip.cc
  validate_command.cc
  warp_command.cc
)
target_link_libraries(plumbline_tools
  PUBLIC plumbline::camera fmt::fmt
  PRIVATE plumbline::datasets CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(plumbline_tools PRIVATE plumbline::calib PkgConfig::Cairo TBB::tbb ZLIB::ZLIB)
target_link_libraries(plumbline_tools PUBLIC plumbline::undistort)
target_link_libraries(plumbline_tools PRIVATE plumbline::render)
target_link_libraries(plumbline_tools PUBLIC plumbline::exchange)
target_compile_definitions(plumbline_tools PRIVATE PLUMBLINE_VERSION="${PROJECT_VERSION}")

file(READ report/style.css report_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/style.css)
configure_file(report/style.h.in generated/report_style.h @ONLY)
target_include_directories(plumbline_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_subdirectory(view)

add_executable(plumbline main.cc)
target_link_libraries(plumbline PRIVATE plumbline::tools plumbline_view)
set_target_properties(plumbline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
plumbline_warnings(plumbline)

if(PLUMBLINE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

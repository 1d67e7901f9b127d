plumbline_library(render
  board_scene.cc
  built_in.cc
  deform.cc
  exposure.cc
  rendered_clip.cc
  renderer.cc
  scene.cc
  shapes.cc
  views.cc

  gl/canvas.cc
  gl/film.cc
  gl/scene_pass.cc
  gl/sensor.cc
  gl/shutter_pass.cc
)
target_link_libraries(plumbline_render PUBLIC plumbline::camera
                      PRIVATE plumbline::gpu plumbline::undistort fmt::fmt)

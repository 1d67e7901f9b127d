plumbline_test(render
  files_test.cc
  layers_test.cc
  model_test.cc
  renderer_test.cc
  shutter_glsl_test.cc
  shutter_test.cc
  views_test.cc
  LINK plumbline::render plumbline::gpu fmt::fmt)

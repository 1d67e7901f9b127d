plumbline_test(render
  files_test.cc
  renderer_test.cc
  shutter_glsl_test.cc
  LINK plumbline::render plumbline::gpu fmt::fmt)

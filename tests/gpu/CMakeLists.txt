plumbline_test(gpu
  context_test.cc
  gl_warp_test.cc
  lens_glsl_test.cc
  LINK plumbline::gpu warp_scenes)

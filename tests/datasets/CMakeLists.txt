plumbline_test(datasets
  clip_test.cc
  footage_files_test.cc
  footage_test.cc
  image_file_test.cc
  timestamps_test.cc
  LINK plumbline::datasets fmt::fmt)

plumbline_test(datasets
  footage_files_test.cc
  footage_test.cc
  image_file_test.cc
  timestamps_test.cc
  LINK plumbline::datasets fmt::fmt)

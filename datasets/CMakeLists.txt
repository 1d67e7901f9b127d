plumbline_library(datasets staged_file.cc)
target_link_libraries(plumbline_datasets PUBLIC plumbline::camera PRIVATE fmt::fmt)

plumbline_test(camera lens_test.cc motion_test.cc pose_path_test.cc profile_test.cc)

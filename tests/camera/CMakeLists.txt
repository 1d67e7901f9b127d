plumbline_test(camera lens_test.cc motion_test.cc profile_test.cc)

plumbline_test(datasets footage_test.cc LINK plumbline::datasets)

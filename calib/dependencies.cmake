find_package(Ceres 2.1 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(OpenCV 4.6 REQUIRED COMPONENTS core aruco imgproc video)
find_package(TBB REQUIRED)

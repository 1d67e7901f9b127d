find_package(hwy 1.0.3 REQUIRED)
find_package(TBB REQUIRED)

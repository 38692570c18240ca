simwarp_gtest(gvt_tests)

simwarp_model_library(simwarp_examples car_wash.cpp mm1.cpp network.cpp repair_shop.cpp worker.cpp)

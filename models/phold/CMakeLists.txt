simwarp_model_library(simwarp_phold phold.cpp)

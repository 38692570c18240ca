// The examples. Each file is a whole program: rename its function to main, and it builds on its own.
#pragma once

namespace simwarp::examples {

int worker_main(int argc, char** argv);
int mm1_main(int argc, char** argv);
int car_wash_main(int argc, char** argv);
int repair_shop_main(int argc, char** argv);
int network_main(int argc, char** argv);

}  // namespace simwarp::examples

# All that simwarp and its tests need from conda-forge; docs/install.md says how to use it.
name: simwarp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64 >=12
  - cmake >=3.22
  - ninja
  - pkg-config
  - openmpi >=5
  - libboost-devel
  - fmt
  - metis
  - cli11
  - nlohmann_json
  - xxhash
  - tomlplusplus
  - libzip
  - expat
  - gtest
  - gmock
  - python >=3.11

// Component models, after Yu. I. Brodsky. Installed as <simwarp/components.hpp>.
#pragma once

#include <simwarp/detail/lp/components/characteristic.hpp>
#include <simwarp/detail/lp/components/component.hpp>
#include <simwarp/detail/lp/components/remote.hpp>
#include <simwarp/detail/lp/components/sequence.hpp>
#include <simwarp/simwarp.hpp>

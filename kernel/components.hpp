// Component models, after Yu. I. Brodsky. Installed as <simwarp/components.hpp>.
#pragma once

#include <simwarp/lp/components/characteristic.hpp>
#include <simwarp/lp/components/component.hpp>
#include <simwarp/lp/components/remote.hpp>
#include <simwarp/lp/components/sequence.hpp>
#include <simwarp/simwarp.hpp>

// For a page of your own, with the charts that --html uses. Installed as <simwarp/page.hpp>.
#pragma once

#include <simwarp/detail/kernel/frontend/program/html_page.hpp>

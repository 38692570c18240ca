#include "models/line/floor/census.hpp"

#include "models/line/floor/section.hpp"

namespace simwarp::line {

void Census::count_in(Part part) {
  ++balance_.in;
  if (part.is_product) wip_.add(1);
}

void Census::count_copies(Part part, std::uint32_t copies) {
  balance_.in += copies;
  if (!part.is_product) return;
  wip_.add(copies);
  if (section_.layout.products_may_wait && !part.of_order) record(CopiesChanged{part.number, copies});
}

void Census::count_out(Part part) {
  ++balance_.out;
  free_carriers(part);
  if (part.of_order) count_for_order(part);
  if (!part.is_product) return;
  add_to_digest(part.entered());
  record(ProductLeft{part, time()});
  remove_products(1, part.has_pallet() ? 1 : 0);
}

void Census::count_discarded(Part part) {
  ++balance_.scrapped;
  count_lost(part);
  if (part.is_product) remove_products(1, part.has_pallet() ? 1 : 0);
}

void Census::count_scrapped(Part part, double yield, std::uint32_t station) {
  count_discarded(part);
  if (!part.of_order) return;
  section_.post(section_.layout.sources[section_.layout.orders.of_part(part.number).source],
                Note::Kind::remake, Loss{part.number, yield}, station);
}

void Census::collect_feeder(FeederParts& feeders, Part part, bool joins_main) {
  if (part.of_order && !joins_main) feeders.of_orders.push_back(part);
  ++feeders.parts;
  feeders.products += part.is_product ? 1U : 0U;
  feeders.pallets += part.has_pallet() ? 1U : 0U;
  count_lost(part);
}

void Census::build_in(FeederParts& feeders) {
  if (feeders.parts == 0) return;
  balance_.built_in += feeders.parts;
  if (feeders.products > 0) remove_products(feeders.products, feeders.pallets);
  for (Part part : feeders.of_orders) {
    part.is_product = false;  // whatever it could have been
    count_for_order(part);
  }
  feeders.of_orders.clear();
  feeders.parts = feeders.products = feeders.pallets = 0;
}

void Census::count_for_order(Part part) {
  if (!part.is_product) record(OrderPartUsed{part.number, time()});
  if (section_.layout.ledger.section != none)
    section_.post(section_.layout.ledger, Note::Kind::finished, part);
}

void Census::count_lost(Part part) {
  free_carriers(part);
  if (section_.layout.products_may_wait && part.is_product && !part.of_order)
    record(CopiesChanged{part.number, -1});
}

void Census::remove_products(std::uint32_t count, std::uint32_t pallets) {
  wip_.add(-std::int64_t{count});
  if (section_.layout.plant.wip_limit != unlimited && pallets > 0) release_pallets(pallets);
}

void Census::free_carriers(Part part) {
  const Layout& layout = section_.layout;
  part.for_each_carrier([&](std::uint32_t carrier) {
    section_.post(layout.providers[layout.carrier_provider(carrier)], Note::Kind::release, Request(1));
  });
}

void Census::release_pallets(std::uint32_t count) {
  section_.post(section_.layout.providers[section_.layout.pallet_provider()], Note::Kind::release,
                Request(count));
}

void Census::report(std::uint64_t inside) {
  Balance balance = balance_;
  balance.inside = inside;
  record_bins(wip_, none);
  record(SectionRecord{wip_.area(), travelling_, balance});
}

}  // namespace simwarp::line

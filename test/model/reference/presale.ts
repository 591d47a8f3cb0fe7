import { beyondSafety, lacking, unitsDue, willServe } from './due.js';
import { seniorFirst, settle } from './settling.js';
import { missing, partsOf, tell, type World } from './world.js';

/**
 * After presold units were lost. Each missing unit, in the order of the queue, is matched with a unit that is due
 * or a place under the backorder limit, if those before it can make way. A backorder with no match is a shortfall.
 */
export function reviewPresale(w: World, sku) {
  const { backorderLimit } = w.items[sku];
  if (missing(w, sku, 'backordered') <= backorderLimit) return;
  const due = beyondSafety(
    w,
    sku,
    unitsDue(w, sku).filter((unit) => unit.presell),
  );
  const places = Array.from({ length: backorderLimit }, () => ({}));
  const matched = new Map<object, object[]>();
  const match = (choices: object[], tried = new Set<object>()) =>
    choices.some((choice) => {
      if (tried.has(choice)) return false;
      tried.add(choice);
      return (!matched.has(choice) || match(matched.get(choice), tried)) && matched.set(choice, choices);
    });

  for (const part of partsOf(w, sku).filter(lacking).sort(seniorFirst)) {
    const choices = due.filter((unit) => willServe(w, unit, part.order));
    for (let unit = 0; unit < part.shortfall; unit++) match(choices);
    const quantity = Array.from({ length: part.backordered }).filter(
      () => !match([...choices, ...places]),
    ).length;
    part.backordered -= quantity;
    part.shortfall += quantity;
    if (quantity > 0) tell(w, 'short', part.order, [{ sku, quantity }]);
  }
  settle(w, sku);
}

export function reviewPresaleOf(w: World, lot) {
  if (unitsDue(w, lot.sku).some((unit) => unit.presell && unit.lot === lot)) reviewPresale(w, lot.sku);
}

import { About, Whole } from '../platform/validation/fields.js';

export class Unavailable {
  @Whole() held!: number;
  @Whole() committed!: number;
  @Whole() expired!: number;
  @Whole() shortDated!: number;
  @Whole()
  @About('In a quarantined or recalled lot, or at the quarantine location.')
  quarantined!: number;
  @Whole() @About('At any other location that does not sell.') closed!: number;
  @Whole() @About('On a transfer that has not been received.') inTransit!: number;
  @Whole() @About('At a location that the request left out.') elsewhere!: number;
  @Whole() @About('Free at a location that serves only orders which name it.') keptApart!: number;
  @Whole() @About('The item is paused or retired.') offSale!: number;
  @Whole() @About('Due to orders that a large change has still to move or cover.') owed!: number;
  @Whole() safetyStock!: number;
}

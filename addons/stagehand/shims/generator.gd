extends RandomNumberGenerator
## The base of a game's classes that extend RandomNumberGenerator, so that they start seeded.

## A variable is set even where a subclass has an _init of its own.
var _stagehand_seeded: bool = preload("random.gd").seed_generator(self)

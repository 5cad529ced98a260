"""The array core, over the natives of core_cu/modules/arrays. A native gives None for a case that it leaves to this."""

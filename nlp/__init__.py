"""malnun: Korean NLP models that can be used and looked into. Each task is a package of its own."""

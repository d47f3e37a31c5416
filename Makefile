# A front for the presets in CMakePresets.json. See docs/building.md.
PRESET ?= default
GARMENT ?= scenes/garments/dress.json
BODY ?= mannequin
GPUS ?= 90
JOBS ?= $(shell cores=$$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN); echo $$((cores > 2 ? cores : 2)))
BUILD := $(if $(filter default,$(PRESET)),build,build-$(PRESET))
# An extension built with the address sanitizer does not load into an ordinary Python.
WITH_PACKAGE := $(if $(filter sanitize,$(PRESET)),OFF,ON)

.PHONY: build run test sanitize lint bundle configure configure-python clean

build: configure
	cmake --build --preset $(PRESET) --parallel $(JOBS)

run: configure
	cmake --build --preset $(PRESET) --parallel $(JOBS) --target sateen_program
	$(BUILD)/sateen $(if $(SCENE),run $(SCENE),drape $(GARMENT) --body $(BODY)) -o out --overwrite
	$(BUILD)/sateen export out out/picture.png

test: configure-python
	cmake --build --preset $(PRESET) --parallel $(JOBS)
	ctest --preset $(PRESET) --parallel $(JOBS)
	.ci/test-python $(BUILD) $(JOBS) $(if $(filter OFF,$(WITH_PACKAGE)),tests/scenes)

sanitize:
	$(MAKE) configure PRESET=sanitize
	cmake --build --preset sanitize --parallel $(JOBS) --target unit_tests
	env -u SATEEN_DATA ctest --preset sanitize --parallel $(JOBS) --label-regex unit

lint: configure-python
	.ci/lint $(BUILD) $(JOBS) $(FILES)

bundle: configure
	profiling/gpu/bundle/pack $(BUILD) $(JOBS) "$(GPUS)"

configure:
	@.ci/install-packages
	cmake --preset $(PRESET)

configure-python:
	@.ci/install-packages
	@.ci/python-packages $(BUILD)
	cmake --preset $(PRESET) -DSATEEN_PYTHON=$(WITH_PACKAGE) -DPython_EXECUTABLE="$(CURDIR)/$(BUILD)/venv/bin/python"

clean:
	rm -rf $(BUILD)

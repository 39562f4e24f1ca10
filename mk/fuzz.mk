# make fuzz runs libFuzzer on each parser under ASan and UBSan; make fuzz-trace on one. What it
# finds lands in build/fuzz/. Put that in tests/fuzz/corpus/TARGET/, where make test replays it.

FUZZ_SECONDS ?= 30
FUZZ_TARGETS := $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ_BUILD := build/fuzz
# Loops over an empty array add 0 to a null pointer. That is harmless, but clang would report it.
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow \
	-fno-sanitize-recover=all
FUZZ_SOURCES := $(filter-out tests/fuzz/test_%,$(call sources,tests/fuzz)) tests/support/scratch.c

# The longest input. Those of a site hold several files.
FUZZ_BYTES = 4096
fuzz-value fuzz-cron: FUZZ_BYTES = 128
fuzz-pai fuzz-kai fuzz-runai fuzz-kueue fuzz-slurm fuzz-saved-run: FUZZ_BYTES = 16384

.PHONY: fuzz fuzzer $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzzer:
	@scripts/need-packages $(BUILD_PACKAGES) clang libclang-rt-dev
	@$(MAKE) --no-print-directory -s -j$(JOBS) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_FLAGS)' \
		$(FUZZ_BUILD)/fuzzer

$(BUILD)/fuzzer: $(call objects,$(FUZZ_SOURCES)) $(LIBRARY)
	$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzer
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	FUZZ_TARGET=$* $(FUZZ_BUILD)/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_BYTES) \
		-mutate_depth=3 -entropic_scale_per_exec_time=1 -timeout=60 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*- \
		$(FUZZ_BUILD)/corpus/$* tests/fuzz/corpus/$*

# make bench times whole runs against a bare loop and a SimPy model. It takes about half an
# hour, and 1 GB in $(BUILD)/bench. PARTS='targets rules' picks from:
# baselines targets full growth split scale rules others.

BARE_LOOP := $(BUILD)/tests/bench/bare_loop

.PHONY: bench
bench:
	@scripts/need-packages $(BUILD_PACKAGES) python3 python3-simpy3
	@$(MAKE) --no-print-directory -s -j$(JOBS) all $(BARE_LOOP)
	@$(PYTHON) tests/bench/bench.py $(PROGRAM) $(BARE_LOOP) $(BUILD)/bench $(PARTS)

$(BARE_LOOP): $(BARE_LOOP).o
	$(COMPILE) $(LDFLAGS) -o $@ $^

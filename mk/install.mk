# make install    puts the program, its manual, its schema and the samples under $(DESTDIR)$(PREFIX)
# make uninstall  takes them away again
# make deb        packs the same files as $(BUILD)/quotasim_VERSION_ARCH.deb

PREFIX ?= /usr/local
DEB_PACKAGES := dpkg-dev
TEST_PACKAGES += $(DEB_PACKAGES) groff-base

MANUAL := $(BUILD)/quotasim.1
# The scenarios are installed twice: beside the pages, which link to them, and as data, because
# minimal systems and container images leave out /usr/share/doc.
SCENARIOS = $(sort $(shell find scenarios -type f))
DATA = quotasim.schema.json $(SCENARIOS)
DOCUMENTS = LICENSE $(wildcard *.md) $(sort $(shell find docs -type f)) $(SCENARIOS)

INSTALLED_PROGRAM = $(DESTDIR)$(PREFIX)/bin/quotasim
INSTALLED_GATHERER = $(DESTDIR)$(PREFIX)/bin/quotasim-gather-pai
INSTALLED_MANUAL = $(DESTDIR)$(PREFIX)/share/man/man1/quotasim.1
INSTALLED_COMPLETION = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/quotasim
INSTALLED_DATA = $(DESTDIR)$(PREFIX)/share/quotasim
INSTALLED_DOCUMENTS = $(DESTDIR)$(PREFIX)/share/doc/quotasim

.PHONY: install uninstall deb
install:
	@scripts/need-packages $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory -s -j$(JOBS) $(MANUAL)
	install -D -m 755 $(PROGRAM) "$(INSTALLED_PROGRAM)"
	install -D -m 755 scripts/quotasim-gather-pai "$(INSTALLED_GATHERER)"
	install -D -m 644 $(MANUAL) "$(INSTALLED_MANUAL)"
	install -D -m 644 packaging/completion.bash "$(INSTALLED_COMPLETION)"
	@for file in $(DATA); do install -D -m 644 $$file "$(INSTALLED_DATA)/$$file" || exit; done
	@for file in $(DOCUMENTS); do install -D -m 644 $$file "$(INSTALLED_DOCUMENTS)/$$file" || exit; done
	@echo "The manual is in $(INSTALLED_DOCUMENTS), and the samples are in $(INSTALLED_DATA)/scenarios"

uninstall:
	rm -f "$(INSTALLED_PROGRAM)" "$(INSTALLED_GATHERER)"
	rm -f "$(INSTALLED_MANUAL)" "$(INSTALLED_COMPLETION)"
	rm -rf "$(INSTALLED_DATA)" "$(INSTALLED_DOCUMENTS)"

deb:
	@scripts/need-packages $(DEB_PACKAGES)
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -s install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/quotasim >/dev/null
	packaging/make-deb $(BUILD)/deb $(BUILD)

$(MANUAL): $(PROGRAM) packaging/make-manual packaging/manual.1.in
	packaging/make-manual $(PROGRAM) >$@.tmp
	@mv $@.tmp $@

# The files that are built into the program, so that it needs nothing beside it.
# base/system/embedded.h declares their table.

EMBEDDED_FILES := $(sort $(shell find scenarios report \
	-name '[!.]*.yaml' -o -name '[!.]*.md' -o -name '[!.]*.css' -o -name '[!.]*.js' \
	-o -name '[!.]*.lab' -o -name '[!.]*.sql' -o -name '[!.]*.gp' 2>/dev/null))

$(PROGRAM) $(LIBRARY): $(BUILD)/embedded_files.o

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c base/system/embedded.h
	$(COMPILE) -c -o $@ $<

# A folder changes when a file in it is renamed or removed.
$(BUILD)/embedded_files.c: $(EMBEDDED_FILES) $(sort $(dir $(EMBEDDED_FILES))) scripts/embed
	@mkdir -p $(@D)
	scripts/embed $(EMBEDDED_FILES) >$@.tmp
	@mv $@.tmp $@

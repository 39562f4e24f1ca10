
# `gnuplot NAME.gp` writes NAME.svg. For a PNG: gnuplot -e "as='png'" NAME.gp > NAME.png
if (!exists("as")) { as = "svg"; set output name.".svg" }
set encoding utf8
if (as eq "svg") {
    set terminal svg size width,height dynamic noenhanced font "sans-serif,13" background "white"
} else { if (strstrt(GPVAL_TERMINALS, "pngcairo")) {
    set terminal pngcairo size 2*width,2*height noenhanced font "sans,10" \
        fontscale 1.8 linewidth 2 pointscale 2
} else {
    set terminal png size width,height noenhanced font "sans,10"
} }

# Names come only from the data file, so that none can be read as a command.
data = name.".tsv"
set datafile separator "\t"

# The first line of the data is then a comment with the run's --variant and --set.
if (exists("has_changes")) {
    set datafile commentschars ""
    stats data every ::0:0:0:0 using (changes = strcol(2), 0) nooutput
    set datafile commentschars "#"
    heading = heading.", with ".(strlen(changes) > 60 ? changes[1:59]."…" : changes)
}

blue = 0x0072b2; sky = 0x56b4e9; orange = 0xe69f00; red = 0xc84b00; pink = 0xcc79a7
grey = 0x98a2ad; ink = 0x18212b
set style fill solid noborder
set border 1 linecolor rgb grey
set tics nomirror scale 0 textcolor rgb "#39434f"
set grid back linetype 1 linecolor rgb "#e2e6eb"
set key reverse Left samplen 1.5


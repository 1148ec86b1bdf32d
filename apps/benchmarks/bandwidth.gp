# gnuplot -c bandwidth.gp TABLE TITLE RUNNERS > OUT.svg, for a table from locus-bench-rank --curves.
set terminal svg size 720,420 font "sans-serif,13" background "white"
set title "minmaxloc of floats: ".ARG2 noenhanced
set xlabel "Size of the array"
set ylabel "GB/s, until the answer is on the host"
set logscale x 2
set logscale y 10
set autoscale xfix
set offsets graph 0.02, graph 0.02, 0, 0
set xtics ("16 KiB" 2**14, "256 KiB" 2**18, "4 MiB" 2**22, "64 MiB" 2**26, "1 GiB" 2**30) nomirror
set ytics nomirror
set border 3
set grid linecolor "#c8c8c8"
set key outside right center Left reverse

# A runner looks the same in every plot, whichever others there are.
style(name) = name eq "locus" ? 1 : name eq "Kokkos" ? 2 : name eq "memory" ? 3 : 4
set linetype 1 linecolor "#0072b2" linewidth 3 pointtype 7
set linetype 2 linecolor "#d55e00" linewidth 2 pointtype 5
set linetype 3 linecolor "#555555" linewidth 2 pointtype 6 dashtype 2
set linetype 4 linecolor "#009e73" linewidth 2 pointtype 9
plot for [name in ARG3] ARG1 using 1:name with linespoints linetype style(name) pointsize 0.6 title name

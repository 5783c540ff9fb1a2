clbench_add_layer(report
  USES results
  SOURCES
    charts.cpp
    csv.cpp
    escape.cpp
    formats.cpp
    gbench.cpp
    html.cpp
    json.cpp
    junit.cpp
    markdown.cpp
    report_model.cpp
    svg.cpp
    text.cpp)

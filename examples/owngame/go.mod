module example.com/owngame

go 1.26.0

require github.com/arenad/arenad v0.0.0

replace github.com/arenad/arenad => ../..

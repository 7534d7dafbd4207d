@problemName toy
@classLabel true a b
@data
1,2,3:4,5,6:a
2,1,0:5,5,4:b

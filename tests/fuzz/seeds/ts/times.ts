@timeStamps true
@equalLength false
@classLabel true a b
@data
(0,1),(1,2),(2,3):a
(0,2),(1,4):b
